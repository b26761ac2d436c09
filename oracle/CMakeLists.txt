passproof_layer(oracle passproof_ir)
