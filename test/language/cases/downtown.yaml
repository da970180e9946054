target_nouns: [car, vehicle, bike]
targets: [Blue Ford, White Van, Blue Scooter]
areas: [Elm St, 3rd Ave, 4th Ave, Riverside Park, Saint Mary's Hospital, Union Station, First National Bank, Joe's Pizza, City Hall, Museum of Modern Art, Parking Garage A, Parking Garage B]
objects: [Lincoln Statue, fountain, bus stop]
