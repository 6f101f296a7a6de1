package wire

// NoSerial is the harmless objection of a provider that cannot be asked for one call at a time.
const NoSerial = "it may still ask for several calls at once, which Beadle then runs one at a time"
