package systems

// MaxSymbols lets a test reach that limit sooner.
var MaxSymbols = &maxSymbols
