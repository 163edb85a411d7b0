"""Each feature's reports, forms, pickers and buttons."""
