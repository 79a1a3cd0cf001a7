"""The open body models: what a person or an animal can be, in shape and in pose."""
