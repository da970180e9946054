target_nouns: [student, bus, cyclist]
targets: [Shuttle A, Shuttle B, Professor Hale, Yellow Van]
areas: [Main Quad, Whitaker Engineering Building, Student Union, College Ave, Lakeside Drive, Newton Hall, Darwin Hall,
  Alumni Memorial Stadium, Lot 5, Lot 15, School of Law]
objects: [clock tower, founder's statue, bus stop, duck pond, bike shed]
