# A distribution centre, with a picking robot that must keep clear of people and trucks.
self: Picker
target_nouns: [worker, forklift, driver]
targets: [Sam, Noor, Big Joe, AGV 2, AGV 5]
areas:
  - aisle 1
  - aisle 2
  - aisle 14
  - loading dock
  - cold storage
  - packing area
  - break room
  - mezzanine
  - returns zone
  - manager's office
objects:
  - conveyor belt
  - pallet wrapper
  - pallet rack
  - charging station
  - trash can
  - first aid kit
  - roller door
  - scales
  - label printer
