self: Bosun
target_nouns: [passenger, sailor, steward]
targets: [Captain Reyes, Finn, Lady Ashworth, Cook]
areas: [bridge, engine room, galley, sun deck, car deck, cabin 17, cabin 71, infirmary, casino, cargo hold, muster station]
objects: [lifeboat, anchor winch, funnel, gangway, helm, hot tub, port railing, starboard railing, life ring]
