-- Who a member is to an OpenID provider. An email can change hands, and a subject cannot.
CREATE TABLE identities (
  issuer TEXT NOT NULL,
  subject TEXT NOT NULL,
  member_id TEXT NOT NULL REFERENCES members (id),
  PRIMARY KEY (issuer, subject),
  UNIQUE (member_id, issuer)
) STRICT;

CREATE TRIGGER identities_of_removed_member AFTER UPDATE OF removed_at ON members
WHEN NEW.removed_at IS NOT NULL
BEGIN
  DELETE FROM identities WHERE member_id = NEW.id;
END;
