<?xml version="1.0" encoding="UTF-8"?>
<!--
  Fast DDS shares 512 kB of memory by default, and so loses most images and clouds on their way to
  a best-effort subscriber. Start the camera's driver and the suite with
      export FASTDDS_DEFAULT_PROFILES_FILE=/path/to/large_messages.xml
  On Humble and Jazzy the variable is FASTRTPS_DEFAULT_PROFILES_FILE.
-->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>67108864</segment_size>
      <port_queue_capacity>2048</port_queue_capacity>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="large_messages" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>large_shared_memory</transport_id>
      </userTransports>
    </rtps>
  </participant>
</profiles>
