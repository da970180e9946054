# An example for `params:=`. docs/topics.md lists every parameter.
/**/grounding_node:
  ros__parameters:
    max_scene_age: 5.0        # for percepts that come only every few seconds
    allow_forgetting: false   # nobody on the network can erase words

/**/sensor_node:
  ros__parameters:
    qos_overrides:
      /camera/image_raw:
        subscription:
          reliability: reliable
