"""The pieces that figures are drawn with: axes, points, labels, legends and intervals."""
