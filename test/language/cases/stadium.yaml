self: Marshal
target_nouns: [fan, steward, player]
targets: [Referee Diaz, Mascot, Tariq, Medic 1, Medic 2]
areas: [pitch, North Stand, South Stand, players' tunnel, concourse, press box, Section 112, home dressing room, away dressing room, VIP lounge]
objects: [scoreboard, dugout, corner flag, hot dog stall, Gate F, Gate H, floodlight, merchandise stand, goal]
