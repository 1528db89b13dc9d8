"""The rate and spiking networks.

`runner` and `follower` work in the user's process, and nothing that they import imports Brian2. `network` and the
parts that it wires hold the equations, and are imported by the engine's child.
"""
