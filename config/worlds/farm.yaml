# A mixed farm, with a field robot that keeps track of animals and hands.
self: Rover
target_nouns: [cow, sheep, animal, worker]
targets: [Daisy, Bess, Old Tom, Marta]
areas:
  - barn
  - stable
  - north field
  - south field
  - orchard
  - milking parlour
  - chicken coop
  - farmyard
  - greenhouse
objects:
  - tractor
  - silo
  - water trough
  - feed trough
  - pond
  - main gate
  - hay bales
  - windmill
  - oak tree
  - well
  - {name: pickup, aliases: [ute]}
actions:
  - {name: grazing, aliases: [feeding, eating]}
