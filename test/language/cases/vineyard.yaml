self: Bacchus
target_nouns: [picker, tractor, deer]
targets: [Giulia, Paolo, Harvester, Green Quad]
areas: [cellar, tasting room, row 8, row 18, upper terrace, lower terrace, bottling plant, olive grove, courtyard]
objects: [wine press, water tower, scarecrow, stone wall, weather station, irrigation pump, compost heap, chapel, crates]
