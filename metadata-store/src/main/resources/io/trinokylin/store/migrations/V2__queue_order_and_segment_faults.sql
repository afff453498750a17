-- A cube's jobs run in this order. A failed job that is queued again goes to the back.
ALTER TABLE jobs ADD COLUMN queue_position BIGINT NOT NULL DEFAULT 0;
UPDATE jobs SET queue_position = id;
CREATE INDEX jobs_by_queue_position ON jobs (queue_position);

-- Why a segment answers no query: the name of a SegmentFault.
ALTER TABLE segments ADD COLUMN fault TEXT;

-- A builder of format 1 could lose rows in the step that cuts a range out of a segment.
UPDATE segments SET fault = 'UNCHECKED' WHERE cube_id IN (
    SELECT c.id FROM cubes c
    JOIN jobs j ON j.project = c.project AND j.cube_name = c.name
    JOIN job_steps s ON s.job_id = j.id
    WHERE s.name LIKE 'Cut %');

-- The flag on a directory is a report, which a builder verifies. In format 1 it also marked the segments of a replaced
-- dictionary, whose files are sound.
UPDATE segments SET fault = 'RENUMBERED' WHERE content LIKE '%"bitmap!_%' ESCAPE '!' AND id IN (
    SELECT user_id FROM directory_uses JOIN directories ON name = directory WHERE damaged);
ALTER TABLE directories RENAME COLUMN damaged TO reported;

UPDATE job_steps SET result = NULL;
DELETE FROM tasks;

-- It rises when the cube's segments or dictionaries change, so that a reader fetches no other cube's.
ALTER TABLE cubes ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;

-- A segment's source files, in pieces that its next version shares. A segment of format 1 has them in its content.
ALTER TABLE segments ADD COLUMN file_lists TEXT;
CREATE TABLE file_lists (
    id TEXT PRIMARY KEY,
    content TEXT NOT NULL
);
