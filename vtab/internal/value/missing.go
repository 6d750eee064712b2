package value

// MissingWords lists what programs and people write in place of a number or a
// date that is missing. Detection and the remedies of check both use it.
var MissingWords = []string{"NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "#N/A", "None", "missing", `\N`, "-", "."}
