self: Scout
target_nouns: [dog, jogger, child]
targets: [Rex, Olivia, Warden Price]
areas: [playground, boating lake, tennis courts, rose garden, Great Lawn, skate park, woodland, Queen's Walk]
objects: [bandstand, war memorial, kiosk, footbridge, east gate, west gate, willow, sundial, picnic table, bin]
