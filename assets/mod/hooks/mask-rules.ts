// The shape of the masking rules. monitor/redact defines them, and explains each field.

/** The source of a regular expression. A leading (?i) makes it ignore case. */
export type Pattern = string

export type Vendor = { hints: string[]; match: Pattern; needs?: Pattern[] }

export type NameKind = { match: Pattern; ordinary?: boolean; needs?: Pattern[] }

export type Syntax = {
  match: Pattern
  before?: Pattern
  notBefore?: Pattern
  needs?: Pattern[]
  unless?: Pattern[]
  onlyNoise?: boolean
  rest: Pattern
}

export type Noise = { needs: Pattern[]; word: Pattern; mostWordPercent: number }

export type KeyMarks = { before: Pattern; start: Pattern; after: Pattern }

export type KeyRules = {
  gap: Pattern
  lastLine: Pattern
  private: KeyMarks
  public: KeyMarks
  bare: Pattern[]
  lineStart: Pattern
  lineEnd: Pattern
  body: Pattern
}

export type Definition = {
  vendors: Vendor[]
  filler: Pattern
  nameHints: string[]
  afterName: Pattern
  names: NameKind[]
  qualifier: Pattern
  assignments: Syntax[]
  phrases: { hints: string[]; syntax: Syntax }[]
  harmless: Pattern[]
  noise: Noise
  sections: { hint: string; document: Pattern; match: Pattern; value: Pattern; needs?: Pattern[] }[]
  keys: KeyRules
}
