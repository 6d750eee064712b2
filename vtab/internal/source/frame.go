package source

// RecordEnd is the line end that a Stream puts after each record of a fixed length.
// Unicode keeps U+FFFF for such internal use, so the records may hold any text.
const RecordEnd = "\uffff"
