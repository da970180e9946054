# A few blocks of a town, with a drone that looks for vehicles.
target_nouns: [car, vehicle, truck]
targets: [White Ford, Blue Nissan, Blue Scooter]
areas:
  - Elm St
  - North 2nd Ave
  - North 3rd Ave
  - Mill Road
  - First Union Savings and Loan
  - Garfield Elementary School
  - Riverside Shopping Centre
  - Riverside Park
  - Hotel Excelsior
  - Joe's Diner
  - Central Public Library
  - Museum of Modern Art
  - Oakwood Apartments
  - Costco
