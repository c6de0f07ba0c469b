"""Arabic clitic segmentation."""
