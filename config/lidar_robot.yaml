# A wheeled robot with a lidar. docs/sensors.md explains every key.
#
#   ros2 launch grounding grounding.launch.py sensors:=lidar_robot.yaml
#   grounding learn my_bag --sensors lidar_robot.yaml

sources:
  # Each cluster of returns gets the groups position, size and speed, in metres.
  - kind: points
    topic: /scan
    type: sensor_msgs/msg/LaserScan  # or sensor_msgs/msg/PointCloud2, which may add colour
    max_range: 8  # farther returns are too sparse to measure an object by
    max_size: 2.5  # anything longer is a wall
    # gap: 0.3  # joins what is closer than this, such as a person's two legs

  # The robot is an object too, so it can learn "you are going fast" and "you are facing the door".
  - kind: fields
    topic: /odom
    type: nav_msgs/msg/Odometry
    object: robot
    groups:
      pace: [twist.twist.linear.norm]
      heading: [pose.pose.orientation.yaw]  # known to wrap round

  # Several sources can feed one object.
  # - kind: fields
  #   topic: /battery_state
  #   type: sensor_msgs/msg/BatteryState
  #   object: robot
  #   groups:
  #     charge: [percentage]
  #   timeout: 60  # seconds for which a reading holds
