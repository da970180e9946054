self: Sam
target_nouns: [resident, carer, visitor]
targets: [Edith, Mr Kowalczyk, Nurse Joy, Bill]
areas: [day room, dining hall, conservatory, rose garden, vegetable garden, bathroom, chapel, room 14, room 40, hallway]
objects: [television, recliner, piano, medicine cabinet, front door, bird feeder, stairlift, bookcase, tea trolley]
