sku     INTEGER PRIMARY KEY,
name    TEXT NOT NULL,
counted DATE,
qty     INTEGER CHECK (qty >= 0)
