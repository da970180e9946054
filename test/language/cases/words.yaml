targets: [Kim]
areas: [prison, university, factory, house, cave]
objects: [couch, picture, baby, gun, sea, taxi, engine, screen, garbage, pig, rock, mobile phone, summit, coast,
  railway, stove, sculpture, grave, gifts, money, fire]
