// This keeps Go's tools out of the console's sources and node_modules.
module beadle/web
