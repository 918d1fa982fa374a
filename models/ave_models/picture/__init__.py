"""What is in a picture: pretrained features, and the heads that tag them."""
