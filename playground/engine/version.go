package engine

// Version is that of the engine. A link records it, so that a later release can say that its output may differ.
const Version = "0.2.0"
