package value

import (
	"slices"
	"strings"
	"sync"
)

// FittingFormats returns the usual layouts under which each of the texts is a
// value of the class, the likeliest first. If it returns several, the texts do
// not settle which is meant.
func FittingFormats(class Class, texts ...[]byte) []string {
	if !class.IsTemporal() || len(texts) == 0 {
		return nil
	}
	formats := commonDateFormats()
	if class == Time {
		formats = commonTimeFormats()
	}
	var layouts []string
	var arena []byte
	for _, format := range formats {
		parser := Parser{Type: Type{Class: class, Format: format}}
		misfit := slices.ContainsFunc(texts, func(text []byte) bool {
			arena = arena[:0]
			_, fault := parser.parseMoment(text, &arena)
			return fault != OK
		})
		if !misfit {
			layouts = append(layouts, format.Layout)
		}
	}
	return layouts
}

var commonDateFormats = sync.OnceValue(func() []*Format {
	var dates []string
	for _, separator := range []string{"/", "-", "."} {
		for _, order := range []string{"%d %m %Y", "%m %d %Y", "%Y %m %d", "%d %m %y", "%m %d %y", "%y %m %d", "%d %b %y"} {
			dates = append(dates, strings.ReplaceAll(order, " ", separator))
		}
	}
	dates = append(dates, "%d %b %y", "%b %d, %y", "%d%b%Y", "%d%b%y", "%Y%m%d", "%d%m%Y", "%m%d%Y")
	var layouts []string
	for _, date := range dates {
		for _, clock := range []string{"", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"} {
			layouts = append(layouts, date+clock)
		}
	}
	layouts = append(layouts,
		"%Y-%m", "%Y/%m", "%m/%Y", "%b %Y", "%b-%Y", "%a, %d %b %Y", "%a, %b %d, %Y",
		"%Y%m%d%H%M", "%Y%m%d%H%M%S", "%Y%m%dT%H%M%S", "%Y%m%dT%H%M%S%z", "%d%b%Y:%H:%M:%S", "%d/%b/%Y:%H:%M:%S %z",
		"%Y:%m:%d %H:%M:%S", "%a, %d %b %Y %H:%M:%S %z", "%a %b %d %H:%M:%S %Y", "%a %b %d %H:%M:%S %z %Y")
	return compileFormats(DateTime, layouts)
})

var commonTimeFormats = sync.OnceValue(func() []*Format {
	return compileFormats(Time, []string{"%H%M", "%H%M%S", "%H.%M", "%H.%M.%S", "%Hh%M", "%I %p", "%I%p"})
})

func compileFormats(class Class, layouts []string) []*Format {
	formats := make([]*Format, len(layouts))
	for i, layout := range layouts {
		format, err := NewFormat(layout, class)
		if err != nil {
			panic(err) // the layouts are constants, and a test compiles them
		}
		formats[i] = format
	}
	return formats
}
