# A hospital floor, with a delivery robot that looks for staff and patients.
self: Moxi
target_nouns: [patient, nurse, doctor, visitor, porter]
targets: [Dr Patel, Amara, Mr Jensen, Luis]
areas:
  - reception
  - waiting room
  - pharmacy
  - radiology department
  - {name: intensive care unit, aliases: [ICU]}
  - operating theatre
  - east corridor
  - west corridor
  - cafeteria
  - Ward A
  - Ward B
  - room 6
  - room 12
  - room 21
objects:
  - nurses' station
  - vending machine
  - X-ray machine
  - elevator
  - stairs
  - crash cart
  - wheelchair
  - couch
  - water cooler
  - fire exit
