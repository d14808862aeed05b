export { type MigrateOptions, migrateFiles } from "./migrate.js";
export { formatMigration, type MigrationReport } from "./report.js";
