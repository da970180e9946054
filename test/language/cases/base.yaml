self: Rover
target_nouns: [astronaut, drone]
targets: [Commander Ito, Okafor, Sam, Unit 7]
areas: [airlock, crew quarters, med bay, galley, command module, cargo bay 1, cargo bay 2, corridor A, corridor B, hydroponics lab, landing pad]
objects: [reactor, main console, oxygen tanks, treadmill, solar panel, antenna, tool cabinet, storage locker, 3D printer, window, escape pod]
