passproof_layer(ir)
