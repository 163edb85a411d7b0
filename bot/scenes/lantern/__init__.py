"""The Lantern: pictures, made and posted behind the scene."""
