from grounding_nodes.cli.main import main

raise SystemExit(main())
