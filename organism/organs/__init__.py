"""The organs. Each has a protocol.py for agents and an organ.py for the kernel."""
