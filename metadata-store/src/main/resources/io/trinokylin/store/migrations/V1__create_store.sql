-- One script for SQLite and PostgreSQL. Times are epoch milliseconds; documents are JSON.

-- One row. Every writing transaction updates it first, which puts writers in sequence.
CREATE TABLE store_info (
    id TEXT NOT NULL,
    format_version INTEGER NOT NULL,
    revision BIGINT NOT NULL,
    last_job_id BIGINT NOT NULL
);
INSERT INTO store_info VALUES ('${store_id}', 1, 0, 0);

CREATE TABLE projects (
    name TEXT PRIMARY KEY,
    description TEXT NOT NULL
);

-- The project '' holds the settings of the whole store.
CREATE TABLE settings (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (project, name)
);

CREATE TABLE models (
    project TEXT NOT NULL REFERENCES projects (name),
    name TEXT NOT NULL,
    version BIGINT NOT NULL,
    source TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (project, name)
);

CREATE TABLE cubes (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    model TEXT NOT NULL,
    name TEXT NOT NULL,
    online BOOLEAN NOT NULL,
    broken TEXT,
    UNIQUE (project, name),
    FOREIGN KEY (project, model) REFERENCES models (project, name)
);

-- A row never changes: a changed segment is a new row with a new id.
CREATE TABLE segments (
    id TEXT PRIMARY KEY,
    cube_id TEXT NOT NULL REFERENCES cubes (id),
    range_start BIGINT,
    range_end BIGINT,
    content TEXT NOT NULL
);
CREATE INDEX segments_by_cube ON segments (cube_id);

CREATE TABLE jobs (
    id BIGINT PRIMARY KEY,
    project TEXT NOT NULL,
    cube_name TEXT NOT NULL,
    request TEXT NOT NULL,
    status TEXT NOT NULL,
    owner TEXT,
    lease_until BIGINT NOT NULL,
    progress DOUBLE PRECISION NOT NULL,
    error TEXT,
    created_at BIGINT NOT NULL,
    started_at BIGINT,
    ended_at BIGINT
);
CREATE INDEX jobs_by_status ON jobs (status);

CREATE TABLE job_steps (
    job_id BIGINT NOT NULL REFERENCES jobs (id),
    step_key TEXT NOT NULL,
    name TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at BIGINT,
    source_rows BIGINT NOT NULL,
    result TEXT,
    PRIMARY KEY (job_id, step_key)
);

-- Recorded before anything is written there, so that gc knows every directory and deletes no other.
CREATE TABLE directories (
    name TEXT PRIMARY KEY,
    job_id BIGINT NOT NULL,
    released_at BIGINT,
    damaged BOOLEAN NOT NULL
);

CREATE TABLE dictionaries (
    id TEXT PRIMARY KEY,
    cube_id TEXT NOT NULL REFERENCES cubes (id),
    content TEXT NOT NULL
);

-- The user is a segment or a dictionary.
CREATE TABLE directory_uses (
    user_id TEXT NOT NULL,
    directory TEXT NOT NULL REFERENCES directories (name),
    PRIMARY KEY (user_id, directory)
);
CREATE INDEX directory_uses_by_directory ON directory_uses (directory);

-- What a builder asks of the coordinator during one statement, and the answer.
CREATE TABLE tasks (
    token TEXT PRIMARY KEY,
    job_id BIGINT,
    owner TEXT,
    expires_at BIGINT NOT NULL,
    content TEXT NOT NULL,
    result TEXT
);

-- The latest queries on fact tables. It holds no literal values.
CREATE TABLE query_log (
    id TEXT PRIMARY KEY,
    started_at BIGINT NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX query_log_by_time ON query_log (started_at);
