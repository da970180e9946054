self: Buddy
target_nouns: [student, teacher, pupil]
targets: [Ms Grant, Oliver, Priya, Zoë]
areas: [gym, library, cafeteria, playground, science lab, music room, room 101, room 102, principal's office, car park]
objects: [lockers, flagpole, swings, slide, water fountain, trophy case, bike rack, whiteboard, main entrance, stairs]
