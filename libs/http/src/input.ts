import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { z } from 'zod';
import { orThrow, validate } from '#libs/kernel';

/** Any text that could be an id. One that names nothing is a 404, whatever its form. */
export const idSchema = z.string().min(1).max(200);

/** For a body that its handler validates itself, and must see even when it is wrong. */
export const uncheckedSchema = z.record(z.string(), z.unknown());

/** Validates every body, query and path parameter. One that declares no schema is a fault. */
export class InputPipe implements PipeTransform {
  transform(value: unknown, { type, data: name, schema }: ArgumentMetadata): unknown {
    if (type === 'custom' || schema === uncheckedSchema) return value;
    if (!(schema instanceof z.ZodType)) throw new Error(`A ${type} parameter has no schema`);
    if (name === undefined) return orThrow(validate(schema, value ?? {}));
    return orThrow(validate(schema, value, [name]));
  }
}
