self: Hawk One
target_nouns: [hiker, survivor, rescuer]
targets: [Team Alpha, Team Bravo, Jonah, Mei]
areas: [base camp, pine forest, ravine, meadow, Sector 7, Sector 8, Devil's Gorge, landing zone, Upper Lake, Lower Lake]
objects: [footbridge, waterfall, ranger hut, radio mast, cave, trailhead, big boulder, river, summit]
