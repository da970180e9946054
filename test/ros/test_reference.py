"""docs/topics.md, against the graph and the parameters of running nodes."""

from rcl_interfaces.srv import DescribeParameters, GetParameters, ListParameters
from rclpy.parameter import parameter_value_to_python

from grounding_nodes.cli.arguments import NODES
from test.manual import table
from test.ros.bench import until

PAGE = "docs/topics.md"
SUITE = ("sensor_node", "grounding_node", "chat_node")


def documented(column, node):
    return [row for row in table(PAGE, column) if node in row[column]]


def test_the_topics_and_services_are_as_documented(nodes, probe):
    for name in SUITE:
        nodes.start(name)
    probe.meet(*SUITE)
    for name in SUITE:
        for look_up, rows in (
            (probe.get_publisher_names_and_types_by_node, documented("from", name)),
            (probe.get_subscriber_names_and_types_by_node, documented("to", name)),
            (probe.get_service_names_and_types_by_node, documented("node", name)),
        ):
            real = {
                topic.removeprefix(f"{nodes.namespace}/"): types[0]
                for topic, types in look_up(name, nodes.namespace)
                if not types[0].startswith(("rcl_interfaces", "type_description"))
            }
            assert real == {row["name"]: row["type"] for row in rows}


def test_the_parameters_are_as_documented_and_described(nodes, probe):
    def call(service, name, **request):
        client = probe.create_client(service, name)
        until(client.service_is_ready)
        return client.call(service.Request(**request))

    for node in NODES:
        nodes.start(node, state=None)
    probe.meet(*NODES)
    for node in NODES:
        names = call(ListParameters, f"{node}/list_parameters").result.names
        names = [n for n in names if not n.startswith(("qos_", "use_sim", "start_type_desc"))]
        values = call(GetParameters, f"{node}/get_parameters", names=names).values
        defaults = [str(parameter_value_to_python(value)).lower() or "empty" for value in values]
        rows = [row for row in table(PAGE, "default") if node in row["node"]]
        assert dict(zip(names, defaults, strict=True)) == {r["name"]: r["default"] for r in rows}
        descriptors = call(DescribeParameters, f"{node}/describe_parameters", names=names)
        assert all(each.description and each.read_only for each in descriptors.descriptors)
