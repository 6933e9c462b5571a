import { type ArgumentMetadata, Param, type PipeTransform } from '@nestjs/common';
import { z } from 'zod';
import { invalidInput, isRecord, orThrow, RefusalError, validate } from '#libs/kernel';

/** Any text that could be an id. One that names nothing is a 404, whatever its form. */
export const idSchema = z.string().min(1).max(200);

/** A part of the path that names something. */
export const IdParam = (name = 'id'): ParameterDecorator => Param(name, { schema: idSchema });

/** For a body that its handler validates itself, and must see even when it is wrong. */
export const uncheckedSchema = z.record(z.string(), z.unknown());

const NOT_AN_OBJECT = invalidInput('body: must be a JSON object');

/** Validates every body, query and path parameter. One that declares no schema is a fault. */
export class InputPipe implements PipeTransform {
  transform(value: unknown, { type, data: name, schema }: ArgumentMetadata): unknown {
    if (type === 'custom' || schema === uncheckedSchema) return value;
    if (!(schema instanceof z.ZodType)) throw new Error(`A ${type} parameter has no schema`);
    if (name !== undefined) return orThrow(validate(schema, value, [name]));
    // Taken as {}, a forgotten body would replace a whole policy with the defaults.
    if (!isRecord(value)) throw new RefusalError(NOT_AN_OBJECT);
    return orThrow(validate(schema, value));
  }
}
