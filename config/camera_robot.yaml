# A robot with a colour camera. docs/sensors.md explains every key.
#
#   ros2 launch grounding grounding.launch.py sensors:=camera_robot.yaml
#   grounding learn my_bag --sensors camera_robot.yaml

sources:
  # Each object in view gets the groups colour, size, position, shape and speed.
  - kind: image
    topic: /camera/image_raw  # Image or CompressedImage
    # As it stands, objects are whatever stands out from the floor, table or wall.
    min_size: 0.015  # the smallest object, as a fraction of the image's width
    # In a cluttered place, run a detector and use its boxes, ids and labels:
    # detections: /detections  # vision_msgs/msg/Detection2DArray
    # min_score: 0.5

  # Any numbers can be learned from too. These would teach "dark" and "bright".
  # - kind: fields
  #   topic: /illuminance
  #   type: sensor_msgs/msg/Illuminance
  #   object: room
  #   groups:
  #     light: [illuminance]

# Typed sentences on `utterance` are always heard. To hear a speech recogniser as well:
# speech:
#   - topic: /humans/voices/anonymous_speaker/speech
#     type: hri_msgs/msg/LiveSpeech
