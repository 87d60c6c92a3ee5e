import { expect, test } from '@jest/globals';
import { dataLayerFaults } from '../../scripts/data-rules.js';

const SOUND = {
  'src/platform/database/migrations/001.ts': 'sqlMigration(`CREATE TABLE pets (id int); CREATE TABLE counts (n int)`)',
  'src/modules/pets/pet.entity.ts': `@Entity('pets') class Pet { @Column('text', { nullable: true }) name!: string | null;\n }`,
  'src/modules/pets/pets.repository.ts': "db.run('UPDATE pets SET name = $1'); db.run('DELETE FROM counts')",
  'src/modules/pets/pets.service.ts': "db.table(Pet).findBy({}); refuse('Select one from pets.')",
  'src/modules/vets/vets.repository.ts': 'db.run(`SELECT FROM ${PETS_VIEW} p`)',
};

test('SQL in the repositories of the module that owns its tables passes', () => {
  expect(dataLayerFaults(SOUND)).toEqual([]);
});

test.each([
  ['pets/more.service.ts', 'const sql = `SELECT ${columns} FROM pets`', /holds or sends SQL/],
  ['pets/more.service.ts', 'context.db.run(statement)', /holds or sends SQL/],
  ['vets/more.repository.ts', "db.run('DELETE FROM pets')", /pets, which belongs to pets/],
  ['vets/more.repository.ts', "db.run('SELECT FROM unnest($1) wanted JOIN pets USING (id)')", /belongs to pets/],
  ['vets/more.repository.ts', "db.run('INSERT INTO counts VALUES (1)')", /counts, which belongs to pets/],
  ['vets/vet.entity.ts', "class Vet { @Column('text') name!: string | null;\n }", /name disagrees/],
])('%s fails with %s', (file, text, fault) => {
  expect(dataLayerFaults({ ...SOUND, [`src/modules/${file}`]: text })).toEqual([expect.stringMatching(fault)]);
});
