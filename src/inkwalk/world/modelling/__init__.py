"""Building new things in the artist's pen and paints."""
