self: Pepper
target_nouns: [pupil, student, teacher, child]
targets: [Ms Okoye, Ben, Lily, Will, Coach Ramirez]
areas: [gym, playground, science lab, music room, art room, library, staff room, car park, football pitch,
  classroom 1A, classroom 1B, classroom 4, main hall, boys' toilets, girls' toilets]
objects: [lockers, notice board, drinking fountain, swings, slide, bike rack, front gate, back gate, piano, flagpole]
