package schema

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

var pasted = map[string][2]string{
	"SQL Server": {`SET ANSI_NULLS ON
GO
/****** Object:  Table [dbo].[Order Lines] ******/
CREATE TABLE [dbo].[Order Lines](
	[Order No] [int] IDENTITY(1,1) NOT FOR REPLICATION NOT NULL,
	[Note] [nvarchar](max) COLLATE SQL_Latin1_General_CP1_CI_AS NULL,
	[Guid] [uniqueidentifier] ROWGUIDCOL NOT NULL CONSTRAINT [DF_g] DEFAULT (newid()),
	[Qty] [smallint] CONSTRAINT [DF_q] DEFAULT ((1)) CHECK ([Qty]>(0)),
	[Kind] [nchar](1) DEFAULT (N'S') CHECK ([Kind] IN (N'S', N'L')),
	[At] [datetime2](7) NULL, [Version] [timestamp],
 CONSTRAINT [PK] PRIMARY KEY CLUSTERED ([Order No] ASC) WITH (PAD_INDEX = OFF) ON [PRIMARY]
) ON [PRIMARY]
GO
ALTER TABLE [dbo].[Order Lines] ADD CONSTRAINT [DF_n] DEFAULT ('none') FOR [Note]
GO
ALTER TABLE [dbo].[Other] ADD CONSTRAINT [U] UNIQUE ([Note])
GO`, `"Order No" INT NOT NULL, "Note" NVARCHAR DEFAULT 'none' COLLATE "NOCASE", "Guid" UNIQUEIDENTIFIER NOT NULL, "Qty" SMALLINT DEFAULT 1 CHECK ("Qty" > 0), ` +
		`"Kind" NCHAR(1) DEFAULT 'S' CHECK (rtrim("Kind") COLLATE NOCASE IN ('S', 'L')), "At" DATETIME2, "Version" TEXT, PRIMARY KEY ("Order No")`},
	"PostgreSQL": {`CREATE TABLE IF NOT EXISTS public.orders (
	id bigint DEFAULT nextval('orders_id_seq'::regclass) NOT NULL, -- the key
	code character varying(10) COLLATE pg_catalog."default" DEFAULT 'x'::character varying UNIQUE,
	ratio double precision, tags text[], mood public.mood, at timestamp(3) with time zone DEFAULT now(),
	shop integer REFERENCES public.shops(id) ON DELETE SET NULL DEFERRABLE,
	price numeric(10,2) DEFAULT -1.5,
	CHECK ((code)::text = ANY ((ARRAY['a'::character varying, 'b'::character varying])::text[])),
	CONSTRAINT positive CHECK ((price > (0)::numeric))
);
ALTER TABLE public.orders OWNER TO shop;
ALTER TABLE ONLY public.orders ADD CONSTRAINT orders_pkey PRIMARY KEY (id);`, `"id" BIGINT NOT NULL, "code" CHARACTER(10) DEFAULT 'x', "ratio" DOUBLE, "tags" TEXT, "mood" TEXT, "at" TIMESTAMP WITH TIME ZONE, "shop" INTEGER, "price" NUMERIC(10,2) DEFAULT -1.5, ` +
		`CHECK ("code" IN ('a', 'b')), CHECK ("price" > 0), UNIQUE ("code"), FOREIGN KEY ("shop") REFERENCES "shops" ("id") ON DELETE SET NULL, PRIMARY KEY ("id")`},
	"MySQL": {"CREATE TABLE `orders` (\n`id` int(11) unsigned NOT NULL AUTO_INCREMENT,\n`key` varchar(8) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin COMMENT 'it\\'s the key',\n" +
		"`size` enum('s','l') DEFAULT NULL,\n`on` bit(1) DEFAULT b'0',\n`at` timestamp NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,\n" +
		"PRIMARY KEY (`id`),\nUNIQUE KEY `u` (`key`(4),`size`),\nKEY `date` (`at`) USING BTREE\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;",
		`"id" INT UNSIGNED NOT NULL, "key" VARCHAR(8), "size" ENUM CHECK ("size" IN ('s', 'l')), "on" BIT DEFAULT 0, "at" TIMESTAMP, PRIMARY KEY ("id"), UNIQUE ("key", "size")`},
	"names that are keywords": {`key char(2), index, check text, format DATE FORMAT '%Y%m%d', unique_id`,
		`"key" CHAR(2), "index" TEXT, "check" TEXT, "format" DATE FORMAT '%Y%m%d', "unique_id" TEXT`},
	"our clauses": {`(a TERMINATED BY '\t' FIELD 2, b INT ZEROFILL FIELD 'B''s' OPTIONAL, c OVERFLOW,)`,
		`"a" TEXT FIELD 2 TERMINATED BY '\t', "b" INT ZEROFILL FIELD 'B''s' OPTIONAL, "c" TEXT OVERFLOW`},
}

var writtenComment = regexp.MustCompile(` /\* written as .*? \*/`)

// uncommented returns the definitions without their comments.
func uncommented(s *Schema) string {
	return writtenComment.ReplaceAllString(strings.Join(s.Definitions(), ", "), "")
}

func TestPastedTables(t *testing.T) {
	for name, c := range pasted {
		s, err := Parse([]string{"data = ''", "schema = " + String(c[0])})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := uncommented(s); got != c[1] {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c[1])
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for arguments, want := range map[string]string{
		"delimeter = ','":         "did you mean delimiter?",
		"sep = ';'":               "did you mean delimiter?",
		"skip = 1|SKIP = 2":       "skip is given twice",
		"skip = -1":               "expected a whole number",
		"skip = ":                 "needs a string, a number or a word",
		"quote = ('a', 'b')":      "not a list",
		`delimiter = '"'`:         "holds the quote",
		"header = maybe":          "auto, yes or no",
		"repair = (lines, typos)": "'delimiters'",
		"max_errors = '120%'":     "percentage",
		"max_record = '1GB'":      "256 MiB",
		"filename = 'x'":          "one of filename",
		"schema = 'CREATE TABLE a(x); CREATE TABLE b(y)'": "both a and b",
		"a INTEGR":                          "did you mean INTEGER?",
		"a INT OPTINAL":                     "did you mean OPTIONAL?",
		"a|A":                               "declared twice",
		"_raw TEXT":                         "hidden column",
		"a INT DEFAULT 'x'":                 "does not fit INT",
		"a INT FORMAT '%Y'":                 "for a date or a time",
		"a INT OVERFLOW":                    "one text column",
		"a POSITION(1:2)|b":                 "every column a POSITION",
		"a POSITION(3:2)":                   "POSITION(first:last)",
		"a DECIMAL(2,3)":                    "no room",
		"a|schema = 'b'":                    "not both",
		"schema = 'CREATE TABLE t (a'":      "parentheses",
		"a|types = 'b INT'":                 "did you mean a?",
		"a UNIT '%'":                        "for a number",
		"a INT NULL IF (1)":                 "takes strings",
		"a REAL OR REAL":                    "for an INTEGER",
		"schema = 'a" + manyColumns() + "'": "past the limit",
	} {
		if _, err := Parse(append(strings.Split(arguments, "|"), "data = ''")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", arguments, err, want)
		}
	}
}

func manyColumns() string { return strings.Repeat(", a", MaxColumns) }

// FuzzParse holds that whatever is accepted can be printed and read back the same.
func FuzzParse(f *testing.F) {
	for _, c := range pasted {
		f.Add(c[0], `delimiter = ('\t', '\x01\\')`)
	}
	f.Add("a REFERENCES b ((c)), FOREIGN KEY ((a)) REFERENCES b", "header = no")
	f.Add("a POSITION(1:3)", "max_errors = 5%")
	f.Fuzz(func(t *testing.T, columns, argument string) {
		s, err := Parse([]string{"data = ''", "schema = " + String(columns), argument})
		if err != nil || slices.ContainsFunc(s.Checks, func(c Check) bool { return c.Refusal != nil }) {
			return
		}
		printed := slices.Concat(s.Settings.SQL(), s.Definitions())
		again, err := Parse(printed)
		if err != nil {
			t.Fatalf("%q does not parse: %v", printed, err)
		}
		if reprinted := slices.Concat(again.Settings.SQL(), again.Definitions()); !slices.Equal(printed, reprinted) {
			t.Fatalf("%q reads back as %q", printed, reprinted)
		}
	})
}
