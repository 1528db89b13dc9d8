"""The rate and spiking networks.

`anatomy`, `scale`, `mapping`, `readout`, `recording` and `runner` work in the user's process and never
import Brian2. The other modules hold equations and wiring, and are imported by the engine's child.
"""
