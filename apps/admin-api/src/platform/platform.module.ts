import { Module } from '@nestjs/common';
import { DeliveriesModule } from '../deliveries/deliveries.module.ts';
import { EndpointsModule } from '../endpoints/endpoints.module.ts';
import { PlatformController } from './platform.controller.ts';

@Module({ imports: [DeliveriesModule, EndpointsModule], controllers: [PlatformController] })
export class PlatformModule {}
