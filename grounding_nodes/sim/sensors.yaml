# The simulated room's ceiling camera and thermometer.
sources:
  - {kind: image, topic: camera/image_raw, type: sensor_msgs/msg/Image}
  - kind: fields
    topic: room/temperature
    type: sensor_msgs/msg/Temperature
    object: room
    groups: {temperature: [temperature]}
