"""The processes of a running studio, and what stands in front of its pages."""
